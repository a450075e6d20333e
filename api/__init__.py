"""The library's whole jobs, which are public as `shortlist.NAME`. Each calls one workflow."""
