"""One script per page: widgets and layout."""
