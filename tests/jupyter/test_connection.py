import asyncio
from types import SimpleNamespace

import pytest
from jupyter_client.session import Session
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

from wtls_course.jupyter.connection import GRACE, PromptConnection


def test_it_turns_nagle_off(monkeypatch):
    calls = []
    handler = SimpleNamespace(set_nodelay=calls.append)
    monkeypatch.setattr(PromptConnection, "websocket_handler", handler)
    monkeypatch.setattr(ZMQChannelsWebsocketConnection, "connect", lambda _: "connected")
    assert PromptConnection().connect() == "connected"
    assert calls == [True]


@pytest.mark.parametrize(
    ("request_type", "events", "heard"),
    [
        ("comm_msg", "busy picture idle wait", "picture idle"),
        ("comm_msg", "busy picture wait idle", "picture busy idle"),
        ("comm_msg", "busy busy idle wait", "idle"),
        ("comm_msg", "busy close wait", ""),
        ("execute_request", "busy picture idle", "busy picture idle"),
    ],
)
def test_the_page_hears_all_but_a_widgets_brief_work(monkeypatch, request_type, events, heard):
    session, sent = Session(), []
    stock = ZMQChannelsWebsocketConnection
    monkeypatch.setattr(stock, "handle_outgoing_message", lambda _, label, __: sent.append(label))
    monkeypatch.setattr(stock, "disconnect", lambda _: None)
    connection, request = PromptConnection(session=session), session.msg(request_type)

    async def play():
        for event in events.split():
            if event == "wait":
                await asyncio.sleep(2 * GRACE)
            elif event == "close":
                connection.disconnect()
            else:
                kind = "comm_msg" if event == "picture" else "status"
                message = session.msg(kind, {"execution_state": event}, parent=request)
                connection.handle_outgoing_message(event, session.serialize(message, b"topic"))

    asyncio.run(play())
    assert sent == heard.split()
