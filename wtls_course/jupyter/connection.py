"""The websocket between a page and its kernel, tuned for a slider that is being dragged."""

from asyncio import TimerHandle, get_running_loop
from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

# Seconds for which a kernel may work on a widget's message before the page is told that it is busy.
GRACE = 0.2


class PromptConnection(ZMQChannelsWebsocketConnection):
    """Sends each message at once, but does not report a widget's brief spells of work.

    Nagle's algorithm keeps a drag under 20 frames a second. And each change between busy and idle
    has JupyterLab repaint its toolbar, status bar and icon, which costs more than a picture.
    """

    _busy: TimerHandle | None = None

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()

    def disconnect(self) -> Any:
        self._forget_busy()
        return super().disconnect()  # type: ignore[no-untyped-call]

    def handle_outgoing_message(self, stream: str, outgoing_msg: list[Any]) -> None:
        send = super().handle_outgoing_message
        _, (_, header, parent, _, content, *_) = self.session.feed_identities(outgoing_msg)
        if self.session.unpack(header)["msg_type"] == "status":
            self._forget_busy()
            if (
                self.session.unpack(content)["execution_state"] == "busy"
                and self.session.unpack(parent).get("msg_type") == "comm_msg"
            ):
                self._busy = get_running_loop().call_later(GRACE, send, stream, outgoing_msg)
                return
        send(stream, outgoing_msg)

    def _forget_busy(self) -> None:
        if self._busy:
            self._busy.cancel()
