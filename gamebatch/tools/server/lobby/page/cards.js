// The lobby's pictures, for a game whose cards are those of the kit.
import { cardFace } from "gamebatch/tools/viewer/page/position.js";

export const createCardPainter = () => ({ picture: cardFace });
