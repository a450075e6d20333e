"""Reading and writing spreadsheets of any content."""
