package protocol

import (
	"context"
	"io"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol/pb"
)

// ServiceName is the name under which go-plugin dispenses the service.
const ServiceName = "stagewright"

const (
	maxFrame = MaxBody + 1<<16
	// A fixed window spares each round trip gRPC's bandwidth probe.
	window = 1 << 20
)

// Handshake tells a plugin from any other program. It is a convenience, not security.
func Handshake() plugin.HandshakeConfig {
	return plugin.HandshakeConfig{ProtocolVersion: 1, MagicCookieKey: "ELECTRON_STAGEWRIGHT_PLUGIN", MagicCookieValue: "1"}
}

// NewServer returns the gRPC server of a plugin.
func NewServer(options []grpc.ServerOption) *grpc.Server {
	return grpc.NewServer(append(options,
		grpc.MaxRecvMsgSize(maxFrame), grpc.StaticStreamWindowSize(window), grpc.StaticConnWindowSize(window))...)
}

// DialOptions are the host's counterpart to NewServer.
func DialOptions() []grpc.DialOption {
	return []grpc.DialOption{
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxFrame)),
		grpc.WithStaticStreamWindowSize(window), grpc.WithStaticConnWindowSize(window),
		grpc.WithNoProxy(), grpc.WithDisableRetry(),
	}
}

// Service is the Connect service as go-plugin wants it. It dispenses a Stream.
type Service struct {
	plugin.NetRPCUnsupportedPlugin
	pb.UnimplementedPluginServer

	// Serve is the plugin's end. It returns when the connection is over.
	Serve func(context.Context, Stream)
}

// GRPCServer implements plugin.GRPCPlugin.
func (s *Service) GRPCServer(_ *plugin.GRPCBroker, server *grpc.Server) error {
	pb.RegisterPluginServer(server, s)
	return nil
}

// GRPCClient implements plugin.GRPCPlugin.
func (s *Service) GRPCClient(ctx context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return pb.NewPluginClient(conn).Connect(ctx)
}

// Connect implements pb.PluginServer.
func (s *Service) Connect(stream pb.Plugin_ConnectServer) error {
	s.Serve(stream.Context(), stream)
	return nil
}

// Pipe returns the two ends of a stream within this process, which lasts until ctx ends.
func Pipe(ctx context.Context) (host, plugin Stream) {
	down, up := make(chan *pb.Frame), make(chan *pb.Frame)
	return pipeEnd{ctx.Done(), up, down}, pipeEnd{ctx.Done(), down, up}
}

type pipeEnd struct {
	done <-chan struct{}
	in   <-chan *pb.Frame
	out  chan<- *pb.Frame
}

func (e pipeEnd) Send(frame *pb.Frame) error {
	select {
	case e.out <- frame:
		return nil
	case <-e.done:
		return io.ErrClosedPipe
	}
}

func (e pipeEnd) Recv() (*pb.Frame, error) {
	select {
	case frame := <-e.in:
		return frame, nil
	case <-e.done:
		return nil, io.EOF
	}
}
