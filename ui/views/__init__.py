"""Views that follow a slider in the browser. Nothing here knows Streamlit."""
