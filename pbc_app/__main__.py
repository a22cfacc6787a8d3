from pbc_app.cli import main

raise SystemExit(main())
