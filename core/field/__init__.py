"""A batch that is unlike the calibration samples: noticing it, adapting to it, and counting it."""
