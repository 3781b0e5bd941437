#include "raster/plant_detail.h"

static PlantPiece piece_of(const Spray *spray, int level, const Affine *from_mesh, double scale)
{
    return (PlantPiece){FIRST_SPRAY_PART + level * SPRAY_SHAPES + spray->shape,
                        {mat3_scale_columns(&from_mesh->linear, (Vec3){scale, scale, scale}), from_mesh->offset}};
}

// From 0 to 1, and far from its neighbours'.
static double turn_of(int index)
{
    const double place = 0.6180339887 * (index + 1);
    return place - floor(place);
}

int spray_pieces(const View *view, const Species *species, const PlantSight *sight, int index, PlantPiece pieces[2])
{
    const Foliage *foliage = &species->sprays->foliage;
    const Spray *spray = &foliage->sprays[index];
    // Those that merge change together.
    const double turn =
        turn_of(sight->pixels < species->details[1].min_pixels * DETAIL_BAND ? index / foliage->merged : index);
    const int level =
        1 + min_int(detail_at(species, sight->pixels * mix(1 / DETAIL_BAND, DETAIL_BAND, turn)), GROWN_DETAILS - 1);
    if (level == SPRAY_LEVELS - 1 && index % foliage->merged)
        return 0;
    const Affine from_mesh =
        affine_mul(&sight->from_mesh, level == SPRAY_LEVELS - 1 ? &spray->coarsely : &spray->to_plant);
    const double pixels =
        foliage->spray_size * sight->scale * view->focal_length / distance_for_detail(view, from_mesh.offset);
    const double grown = level == 1 ? (pixels / species->sprays->habit->leaf_pixels - 1) / (LEAF_BAND - 1) : 0;

    // The leaves grow to their full size before the spray shrinks away among them.
    const double sizes[2] = {min_double(2 * grown, 1), min_double(2 - 2 * grown, 1)};
    int count = 0;
    for (int k = 0; k < 2; k++)
        if (sizes[k] > 0.01)
            pieces[count++] = piece_of(spray, k ? level : 0, &from_mesh, sizes[k]);
    return count;
}

int plant_pieces(const View *view, Vec3 eye, const Species *species, const Plant *plant, bool fades,
                 PlantPiece pieces[MAX_PLANT_PIECES])
{
    PlantSight sight;
    if (!plant_sight(view, eye, species, plant, fades, &sight))
        return 0;
    pieces[0] = plant_main_piece(&sight);
    int count = 1;
    for (int i = 0; sight.is_in_pieces && i < species->sprays->foliage.count; i++)
        count += spray_pieces(view, species, &sight, i, pieces + count);
    return count;
}
