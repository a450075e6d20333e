"""What outlasts a rerun: the view, the photos, jobs, dialogs and shared results."""
