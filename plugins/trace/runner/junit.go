package runner

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"slices"

	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/outfile"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/play"
)

func junitKind() outfile.Kind {
	return outfile.Kind{Name: "a JUnit report", Is: func(head []byte) bool {
		in := xml.NewDecoder(bytes.NewReader(head))
		for {
			token, err := in.Token()
			if root, isElement := token.(xml.StartElement); isElement || err != nil {
				return root.Name.Local == "testsuites" || root.Name.Local == "testsuite"
			}
		}
	}}
}

type junitTotals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     string `xml:"time,attr"`
}

type junitSuite struct {
	junitTotals
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Line    int           `xml:"line,attr,omitempty"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

// junit reports each spec as one test, since its steps stand or fall together.
func junit(reports []*report) []byte {
	suite, seconds := junitSuite{junitTotals: junitTotals{Name: "electron-stagewright replay", Tests: len(reports)}}, 0.0
	for _, r := range reports {
		seconds += r.elapsed.Seconds()
		test := junitCase{Name: r.name, Class: "replay", File: r.name, Time: fmt.Sprintf("%.3f", r.elapsed.Seconds())}
		if r.Error != nil {
			suite.Errors++
			test.Error = &junitProblem{Message: r.Error.Message, Type: r.Error.Code}
		} else if first := slices.IndexFunc(r.Steps, func(step play.Outcome) bool { return !step.Matched }); first >= 0 {
			suite.Failures++
			step := r.Steps[first]
			test.Line = step.Line
			test.Failure = &junitProblem{fmt.Sprintf("step %d %s: %s", step.Step+1, step.Tool, step.Message), "MISMATCH", r.failures()}
		}
		for _, step := range r.Steps {
			if step.Screenshot != "" { // Jenkins and GitLab show what is named in this way.
				test.Output += "[[ATTACHMENT|" + step.Screenshot + "]]\n"
			}
		}
		suite.Cases = append(suite.Cases, test)
	}
	suite.Time = fmt.Sprintf("%.3f", seconds)
	encoded, _ := xml.MarshalIndent(struct { // It fails only for types that XML cannot hold.
		XMLName xml.Name `xml:"testsuites"`
		junitTotals
		Suite junitSuite `xml:"testsuite"`
	}{junitTotals: suite.junitTotals, Suite: suite}, "", "  ")
	return slices.Concat([]byte(xml.Header), encoded, []byte("\n"))
}
