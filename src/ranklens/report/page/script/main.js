// Every change of state redraws the explorer from the view that the state gives.
import { drawBoard, setUpBoard } from "page/board.js";
import { drawChosen, setUpChosen } from "page/chosen.js";
import { drawCommand } from "page/command.js";
import { drawControls, setUpControls } from "page/controls.js";
import { setUpConveniences } from "page/conveniences.js";
import { byId, keepingFocus } from "page/dom.js";
import { setUpNavigation } from "page/navigation.js";
import { state, watch } from "page/state.js";
import { drawStatus, setUpStatus } from "page/status.js";
import { viewOf } from "page/view.js";

function redraw() {
  const view = viewOf(state);
  for (const draw of [drawStatus, drawBoard, drawChosen, drawControls, drawCommand]) draw(view);
}

setUpStatus();
setUpBoard();
setUpChosen();
setUpControls();
setUpConveniences();
watch(() => keepingFocus(redraw));
byId("explorer").removeAttribute("aria-busy");
setUpNavigation();
