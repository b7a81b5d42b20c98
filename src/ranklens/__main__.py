from ranklens.cli import main

raise SystemExit(main())
