// Chat, in the lobby or in a room. A room also hears the lobby.

import { send, session } from "../net/session.js";
import { h } from "../ui/dom.js";
import { field, form, person, seated } from "../ui/widgets.js";

export const CHAT_MAX = 300;

/** @param {typeof session.chat[0]} line */
export function chatLine({ name, text, inRoom, byHost }) {
  if (byHost) return h("p.yellow", h("b.by-host", "Host"), " ", h("bdi", text));
  const seats = session.room?.seats ?? [];
  const seat = seats.findIndex((place) => place.person !== null && place.name === name);
  const speaker = seat < 0 ? person(name) : seated(seat, seats[seat].colour, name);
  return h(
    "p",
    { class: !name && "note" },
    session.room && !inRoom && h("span.note", "(lobby) "),
    name && [speaker, ": "],
    h("bdi", text),
  );
}

/** @param {boolean} autofocus */
export function chatView(autofocus = false) {
  const say = form(
    ({ text }, it) => {
      if (text.trim()) send("say", text, session.room !== null);
      it.reset();
    },
    h(
      "div.row",
      field("Say something", {
        name: "text",
        maxlength: CHAT_MAX,
        enterkeyhint: "send",
        autofocus,
      }),
      h("button.button.fixed", "Say"),
    ),
  );
  // The scroller is a reversed column, which stays at its end by itself.
  return h("div.chat", h("div.lines", h("div", { role: "log" }, session.chat.map(chatLine))), say);
}
