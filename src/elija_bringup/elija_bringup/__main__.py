from elija_bringup.cli import main

raise SystemExit(main())
