package surface

import _ "embed"

// gateScript is what each isolated world starts with.
//
//go:embed js/gate.page.js
var gateScript string
