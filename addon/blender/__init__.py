"""The only part of the core that imports bpy or mathutils."""
