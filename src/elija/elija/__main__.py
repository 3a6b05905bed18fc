from elija.cli import main

raise SystemExit(main())
