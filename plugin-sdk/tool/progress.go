package tool

import "context"

// ProgressFunc hears how far a call has come. A total of 0 is unknown.
type ProgressFunc func(done, total float64, message string)

type progressKey struct{}

// WithProgress sends the progress of calls made under the returned context to report, or with nil to nobody.
func WithProgress(ctx context.Context, report ProgressFunc) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// WantsProgress reports whether anyone listens to [Progress].
func WantsProgress(ctx context.Context) bool {
	report, _ := ctx.Value(progressKey{}).(ProgressFunc)
	return report != nil
}

// Progress tells the caller how far the call has come. The server thins the reports out.
func Progress(ctx context.Context, done, total float64, message string) {
	if report, _ := ctx.Value(progressKey{}).(ProgressFunc); report != nil {
		report(done, total, message)
	}
}
