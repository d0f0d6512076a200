module github.com/electron-stagewright/stagewright-go/examples

go 1.26.0
