// Gives any model the materials and heat of a vehicle, a person, an animal or a building.
#pragma once

#include "signature/physique.h"

typedef enum SignatureKind {
    SIGNATURE_VEHICLE,
    SIGNATURE_PERSON,
    SIGNATURE_ANIMAL,
    SIGNATURE_BUILDING,
    SIGNATURE_KINDS
} SignatureKind;

// As files spell them, in that order, then "none" and NULL.
extern const char *const SIGNATURE_NAMES[];
extern const Physique *const PHYSIQUES[SIGNATURE_KINDS];

// The value of the key `signature`.
typedef struct Signature {
    Shared shared;
    SignatureKind kind;
    Template templates[]; // for each of its physique's parts
} Signature;

// °C. No signature makes a source hotter than this, or than the air if that is more.
#define HOTTEST_SIGNATURE 200

// What one material of an anatomy's model is.
typedef struct Organ {
    int part;
    bool is_named;                    // by its material, and not found by shape or colour
    double area;                      // m²
    double ratios[BOLO_HEAT_SOURCES]; // what its vertices' heats are shares of
} Organ;

// A model, taken apart.
typedef struct Anatomy {
    Shared shared;
    const struct Anatomy *next; // of the same model
    SignatureKind kind;
    Mat3 turn;
    double metres;
    Model *model;        // with the first one's shape and frame. Its materials are the first one's, once for each part
    ARRAY(Organ) organs; // by material
} Anatomy;

// It is made once and lives as long as `model`. `upright` and `scale` take the model to its object's frame.
const Anatomy *anatomy_of(const Model *model, SignatureKind kind, const Mat3 *upright, Vec3 scale, Report *report);

// `spec`, which holds all of a material's own layers, over what its part is made of. The sources with a bit in
// `spotted` are left to their heat spots. The caller frees it.
MaterialSpec organ_dress(const Organ *organ, const Signature *signature, const MaterialSpec *spec, unsigned spotted);
