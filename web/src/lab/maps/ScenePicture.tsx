import type { Layout, Scene, World } from "../../python/calls";
import { Preformatted } from "../../shell/Preformatted";
import { Pieces } from "./Pieces";
import { Towers } from "./Towers";

/** Otherwise the ring in the pictures of values shows all there is. */
export function hasScenePicture(scene: Scene, { layout, in_play }: World): boolean {
  const hasPieces = layout?.kind === "grid" && scene.pieces.length > 1;
  return Boolean(scene.towers) || hasPieces || (!layout && in_play.length > 1);
}

export function ScenePicture(props: { scene: Scene; world: World; isStill: boolean }) {
  const { scene, world, isStill } = props;
  const kind = `figure ${isStill ? "" : "moving"}`;
  if (scene.towers) return <Towers towers={scene.towers} kind={kind} label={scene.description} />;
  if (scene.pieces.length)
    return <Pieces scene={scene} layout={world.layout as Layout} kind={kind} />;
  return <Preformatted>{scene.text}</Preformatted>;
}
