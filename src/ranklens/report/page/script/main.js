// Every change of state redraws the explorer from the view that the state gives.
import { drawBoard, setUpBoard } from "page/board.js";
import { drawChosen, setUpChosen } from "page/chosen.js";
import { drawCommand } from "page/command.js";
import { drawControls, setUpControls } from "page/controls.js";
import { setUpConveniences } from "page/conveniences.js";
import { drawDepartures } from "page/departures.js";
import { byId, keepingFocus } from "page/dom.js";
import { setUpExtras } from "page/extras.js";
import { setUpNavigation } from "page/navigation.js";
import { setUpNeighbours } from "page/neighbours.js";
import { state, watch } from "page/state.js";
import { drawStatus, setUpStatus } from "page/status.js";
import { viewOf } from "page/view.js";

function redraw() {
  const view = viewOf(state);
  const parts = [drawStatus, drawDepartures, drawBoard, drawChosen, drawControls, drawCommand];
  for (const draw of parts) draw(view);
}

setUpStatus();
setUpBoard();
setUpExtras();
setUpNeighbours();
setUpChosen();
setUpControls();
setUpConveniences();
watch(() => keepingFocus(redraw));
byId("explorer").removeAttribute("aria-busy");
setUpNavigation();
