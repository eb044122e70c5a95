"""Running operators, nets and plans in a workspace, and lowering them to graphs."""
