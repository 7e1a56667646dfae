// All that the rest of the page shows of tournaments.

export { heatClock, heatRoomView } from "./heat.js";
export { listView, lobbyPanel } from "./listing.js";
export { organiseButton } from "./organiser.js";
export { tournamentView } from "./tournament.js";
export { onShow } from "./television.js";
