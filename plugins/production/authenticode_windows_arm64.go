package production

import "context"

// The library that reads these signatures does not compile for Windows on arm64.
func checkAuthenticode(context.Context, *artifact) verdict {
	return unknown("The arm64 build for Windows cannot read Authenticode signatures.").
		next("Run this check with the amd64 build, which Windows on Arm can run too.")
}
