// Draws the export that draw.py serves, shows it, and sends back its temperatures or what went wrong.
import { Folder } from "./files.js";

/**
 * In grey, from the coldest to the warmest.
 * @param {Float32Array} temperatures
 * @param {Camera} camera
 */
function show(temperatures, { width, height }) {
    const low = temperatures.reduce((a, b) => Math.min(a, b)), high = temperatures.reduce((a, b) => Math.max(a, b));
    const picture = new ImageData(width, height);
    temperatures.forEach((temperature, i) => {
        const grey = 255 * (temperature - low) / (high - low), row = height - 1 - Math.floor(i / width);
        picture.data.set([grey, grey, grey, 255], 4 * (row * width + i % width));
    });
    const canvas = Object.assign(document.getElementsByTagName("canvas")[0], { width, height });
    /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")).putImageData(picture, 0, 0);
    return `${low.toFixed(1)} to ${high.toFixed(1)} °C`;
}

async function main() {
    const caption = document.getElementsByTagName("pre")[0];
    try {
        // Imported here, so that a browser without WebGL2 is reported too.
        const { drawFrame } = await import("./frame.js"), { gl } = await import("./gpu.js");
        const folder = await Folder.open("export/"), temperatures = await drawFrame(folder);
        caption.textContent = `${show(temperatures, folder.scene.camera)}, ` +
                              `with ${gl.getParameter(gl.SUBPIXEL_BITS)} subpixel bits`;
        await fetch("frame", { method: "POST", body: temperatures });
    } catch (error) {
        caption.textContent = String(error);
        await fetch("error", { method: "POST", body: String(error) });
    }
}

main();
