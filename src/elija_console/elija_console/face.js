// Draws the face and the midsagittal tract from the articulators, by the loudspeaker's clock.
// A motion's numbers are in hundredths: of a parameter's range, or of a centimetre.

const RELAX_MS = 250;
const REST = { jaw: 0.4, opening: 0, protrusion: 0 };
const part = (id) => document.getElementById(id);
const through = (points) => points.map(([x, y]) => `${x} ${-y}`).join("L");

let motion = null;
let request = 0;

export function move(next) {
  motion = next;
  if (!part("tract").hasAttribute("viewBox") && motion.outlines.length) frameTract();
  cancelAnimationFrame(request);
  animate();
}

function animate() {
  const last = motion.trajectory.length - 1;
  const elapsed = Date.now() - motion.start_ms;
  const frame = Math.max(0, Math.min(last, Math.round((elapsed * motion.rate_hz) / 1000)));
  const beyond = elapsed - (1000 * last) / motion.rate_hz;
  const relaxed = Math.min(1, Math.max(0, -elapsed / 60, beyond / RELAX_MS));
  const at = (name) => (motion.trajectory[frame][motion.names.indexOf(name)] ?? 0) / 100;
  const pose = { jaw: at("jaw"), opening: 1 + at("lip_height"), protrusion: at("lip_protrusion") };
  if (motion.outlines.length) {
    const [inner, outer] = contours(frame);
    pose.opening = outer.at(-1)[1] - inner.at(-1)[1];
    drawTract(inner, outer, relaxed ? 0 : at("voicing"));
  }
  for (const key in pose) pose[key] += relaxed * (REST[key] - pose[key]);
  drawFace(pose, relaxed);
  part("face").dataset.frame = frame;
  if (beyond < RELAX_MS) request = requestAnimationFrame(animate);
}

function contours(frame) {
  const row = motion.outlines[frame];
  const points = Array.from({ length: row.length / 2 }, (_, i) => [row[2 * i] / 100, row[2 * i + 1] / 100]);
  return [points.slice(0, points.length / 2), points.slice(points.length / 2)];
}

function frameTract() {
  const points = contours(0).flat();
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => -y)];
  const [left, top] = [Math.min(...xs) - 1.3, Math.min(...ys) - 0.5];
  const box = [left, top, Math.max(...xs) - left + 0.8, Math.max(...ys) - top + 1];
  part("tract").setAttribute("viewBox", box.join(" "));
  part("caption").textContent = "Vocal tract";
}

function drawTract(inner, outer, voicing) {
  const [[lipX, lipY], [rootX, rootY]] = [inner.at(-1), inner[0]];
  const chin = `Q${lipX - 0.3} ${2.6 - lipY} ${lipX + 1.6} ${2.8 - lipY}`;
  const throat = `Q${rootX - 1} ${2.8 - lipY} ${rootX - 1} ${-rootY}Z`;
  part("tongue").setAttribute("d", `M${through(inner)}${chin}${throat}`);
  part("air").setAttribute("d", `M${through([...inner, ...outer.toReversed()])}Z`);
  part("wall").setAttribute("d", `M${through(outer)}q-0.3 -0.4 0.2 -1`);
  part("voice").setAttribute("cx", (rootX + outer[0][0]) / 2);
  part("voice").setAttribute("cy", -(rootY + outer[0][1]) / 2);
  part("voice").style.opacity = voicing > 0 ? 1 : 0;
}

function drawFace({ jaw, opening, protrusion }, smile) {
  const chin = 88 - 9 * jaw;
  const [half, gap] = [22 - 11 * protrusion, 17 * Math.min(opening, 2)];
  const [top, corner] = [41 + 6 * smile, 41 + gap / 2];
  const lip = (from, y) => `C${from} ${y + (y - corner) / 3} ${-from} ${y + (y - corner) / 3} ${-from} ${corner}`;
  part("head").setAttribute("d", `M-80 0C-80-113 80-113 80 0C80 55 45 ${chin} 0 ${chin}S-80 55-80 0`);
  part("mouth").setAttribute("d", `M${-half} ${corner}${lip(-half, top)}${lip(half, top + gap)}Z`);
}

drawFace(REST, 1);
