// usage: node validate_glb.js BOLO FILE.glb SCENE...
// Exports each scene to that file, and fails if Khronos's validator has an error or a warning.
const { execFileSync } = require("child_process");
const { readFileSync } = require("fs");
const { validateBytes } = require("gltf-validator");

async function main(bolo, file, ...scenes) {
    let failed = 0;
    for (const scene of scenes) {
        execFileSync(bolo, ["export", scene, "--out", file]);
        const { issues } = await validateBytes(readFileSync(file), { maxIssues: 0 });
        const faults = issues.messages.filter(({ severity }) => severity <= 1);
        for (const { pointer, message } of faults.slice(0, 5))
            console.log(`${scene}: ${pointer}: ${message}`);
        failed += faults.length > 0;
    }
    console.log(`The validator accepts ${scenes.length - failed} of ${scenes.length} files`);
    process.exitCode = failed ? 1 : 0;
}

main(...process.argv.slice(2));
