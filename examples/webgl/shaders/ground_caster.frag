// The ground casts only where it faces away from the sun.

in float depth;

void main()
{
    if (gl_FrontFacing)
        discard;
    gl_FragDepth = clamp(depth, 0.0, 1.0);
}
