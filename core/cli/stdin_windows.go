package cli

import "os"

func requests() *os.File { return os.Stdin }
