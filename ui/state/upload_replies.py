"""Keeps Streamlit from losing files that are dropped just as a rerun starts.

The browser asks where to send them, and waits for the reply. A rerun empties the queue of unsent
messages, that reply included, and the files then never arrive. No setting changes what is kept.
"""

from streamlit.runtime import forward_msg_queue


def keep_upload_replies() -> None:
    forward_msg_queue._LIFECYCLE_MSG_TYPES |= {"file_urls_response"}
