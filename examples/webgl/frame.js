// One frame: the shadow maps, the sky, and then every batch.
import { createBatches, forestUniforms } from "./batches.js";
import { bindTarget, gl, Program, readTarget } from "./gpu.js";
import { drawShadows } from "./shadows.js";

/**
 * @param {import("./files.js").Folder} folder
 * @returns {Promise<Float32Array>} °C, from the bottom row up
 */
export async function drawFrame(folder) {
    const { camera, environment, thermal } = folder.scene;
    const batches = createBatches(folder);
    gl.enable(gl.DEPTH_TEST);
    // The shaders name their uniforms as the export does.
    const shared = {
        ...camera,
        ...environment,
        ...thermal,
        ...forestUniforms(folder),
        ...await drawShadows(folder.scene, batches),
    };

    const common = ["camera.glsl", "classic.glsl", "sun.glsl", "forest.glsl"];
    const sky = await Program.load("sky.vert", "camera.glsl", "classic.glsl", "sky.frag");
    const meshes = await Program.load("mesh.vert", ...common, "cutout.glsl", "mesh.frag");
    const terrain = await Program.load("mesh.vert", ...common, "terrain.frag");

    bindTarget(camera.width, camera.height, camera.samples);
    gl.bindVertexArray(null);
    gl.depthMask(false);
    sky.use(shared);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.depthMask(true);
    for (const { kind, uniforms, draw } of batches) {
        (kind === "ground" || kind === "water" ? terrain : meshes).use({ ...shared, ...uniforms });
        draw();
    }
    return readTarget(camera.width, camera.height);
}
