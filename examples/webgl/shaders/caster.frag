// Objects and plants cast with both sides.

in vec2 uv;
in float depth;

void main()
{
    if (is_hole(uv))
        discard;
    gl_FragDepth = clamp(depth, 0.0, 1.0);
}
