from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.forward_msg_queue import ForwardMsgQueue

from shortlist.ui.state.upload_replies import keep_upload_replies


def test_a_rerun_does_not_drop_the_reply_that_an_upload_waits_for():
    keep_upload_replies()
    queue, reply = ForwardMsgQueue(), ForwardMsg()
    reply.file_urls_response.response_id = "three photos"
    queue.enqueue(reply)
    queue.clear(retain_lifecycle_msgs=True)
    assert queue.flush() == [reply]
