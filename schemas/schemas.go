// Package schemas embeds the JSON Schemas of the project's formats. It imports
// nothing of the project.
package schemas

import _ "embed"

// Manifest is the schema of what a plugin says about itself.
//
//go:embed manifest.schema.json
var Manifest string
