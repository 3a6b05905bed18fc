# Moves the joints of head.urdf: `elija run --graph config/head.yaml ...`. Copy it for your robot.
# A range is the joint's position (radians or metres) at a parameter of -1, then at 1.
nodes:
  face:
    parameters:
      joints:
        jaw: {follows: jaw, range: [0.35, 0.0]}
        lower_lip: {follows: lip_height, range: [0.004, -0.006]}
        upper_lip: {follows: lip_protrusion, range: [-0.002, 0.008]}
        tongue_body: {follows: dorsum_position, range: [0.008, -0.008]}
        tongue_tip: {follows: apex, range: [0.3, -0.5]}
        larynx: {follows: larynx_height, range: [-0.005, 0.005]}
