// Finds the windows of a facade that look like one that is known, whatever their colours say of glass.
#pragma once

#include "signature/facade.h"

// It fills the facade's scratch, which must then stay as it is.
void lookalikes_prepare(const Facade *facade);

// The most alike in a pane's row or column, that is on a wall and clear of all panes. False if none is alike enough.
bool lookalike_find(const Facade *facade, Oblong pane, Oblong *found);
