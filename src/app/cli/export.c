// bolo export: a scene as plain files, for another engine to draw.
#include "app/export/export_scene.h"
#include "app/shell/commands.h"
#include "app/shell/options.h"
#include "io/scene/scene_warnings.h"
#include "io/text/path.h"

#include <stdlib.h>

int export_command(int argc, char **argv)
{
    const char *path = NULL, *out = NULL, *time = NULL;
    SceneOptions scene = {0};
    const Option options[] = {
        {"--out", "-o", "PATH", "a new or empty folder, or an earlier export; or a .glb file", &out},
        {"--time", NULL, "SECONDS", "after the scene's time (default: 0)", &time},
    };
    const Usage usage = {
        .synopsis = "export SCENE --out PATH",
        .description =
            "Writes all that is needed to draw a scene: export.json with the camera, suns, materials and\n"
            "constants, meshes and matrices as .npy, and textures as PNG. Or writes one glTF file with\n"
            "the thermal values as extras. Terrain and plants have the detail that the scene's camera sees.\n"
            "Lists the image files that it copied in.",
        .example = "bolo export street.ini --out street\n"
                   "bolo export street.ini --out street.glb",
        .options = {options, COUNT_OF(options)},
        .scene = &scene,
        .operands = {&path, .least = 1, .most = 1},
    };
    int status = EXIT_SUCCESS;
    double seconds = 0;
    if (!parse_arguments(&usage, argc, argv, &status))
        return status;
    if (!out || !*out)
        return print_error("export needs somewhere to write: add --out DIR or --out FILE.glb");
    if (path_has_extension(out, ".gltf"))
        return print_error("export writes glTF as one binary file, so name it .glb");
    if (!option_number("--time", time, -MAX_FRAME_TIME, MAX_FRAME_TIME, &seconds))
        return EXIT_BAD_INPUT;
    bolo_renderer *renderer = open_renderer(&scene, path);
    if (!renderer)
        return EXIT_BAD_INPUT;
    warn_of_still_paths(renderer->scene, seconds, seconds, &renderer->report);
    if (!export_scene(renderer, seconds, out, stdout, &renderer->report))
        status = print_error("%s", renderer->report.message);
    bolo_destroy(renderer);
    return status;
}
