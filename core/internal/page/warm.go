package page

import "context"

// Warm sends the script for reading and does not wait for it, so that the first read finds it there.
func (p *Page) Warm(ctx context.Context) {
	_, _ = p.memory.document(ctx, p.surface) // A failure is the first read's to report.
}
