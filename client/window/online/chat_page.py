"""What the lobby and a room have in common."""

from client.window.shell.page import Page
from client.window.widgets import ChatBox, TextField


class ChatPage(Page):
    """Typing goes to the chat wherever the focus is, or else its spaces would press buttons."""

    back_label = "Leave"
    chat: ChatBox

    def text(self, text: str) -> None:
        if text.strip() and not isinstance(self.focus, TextField):
            self.set_focus(self.chat.field)
        super().text(text)
