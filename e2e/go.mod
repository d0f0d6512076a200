module github.com/electron-stagewright/stagewright-go/e2e

go 1.26.0
