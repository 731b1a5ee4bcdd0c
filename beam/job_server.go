package main

import (
	"context"
	"math"
	"time"

	jobpb "github.com/apache/beam/sdks/v2/go/pkg/beam/model/jobmanagement_v1"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/util/grpcx"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/structpb"
)

const (
	// workerIdleTime is how long Spark and Flink keep a worker's process between tasks. By default
	// they start another for each task, which would open the model or the encoder again.
	workerIdleTime = 2 * time.Minute
	cancelTimeout  = 10 * time.Second
)

// jobServer watches the launcher's calls to a job server, since Beam's Go SDK can
// neither set a runner's own options nor cancel a job.
type jobServer struct {
	endpoint string
	jobID    string
}

// watchJobServer makes Beam reach the server at endpoint through the result.
func watchJobServer(endpoint string) *jobServer {
	s := &jobServer{endpoint: endpoint}
	grpcx.Dial = func(ctx context.Context, endpoint string, timeout time.Duration) (*grpc.ClientConn, error) {
		if endpoint != s.endpoint {
			return grpcx.DefaultDial(ctx, endpoint, timeout)
		}
		return s.connect()
	}
	return s
}

// connect does not wait for the server, so that a wrong endpoint fails at the first call.
func (s *jobServer) connect() (*grpc.ClientConn, error) {
	return grpc.NewClient("passthrough:///"+s.endpoint, grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)), grpc.WithUnaryInterceptor(s.intercept))
}

func (s *jobServer) intercept(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, opts ...grpc.CallOption) error {
	if prepare, ok := request.(*jobpb.PrepareJobRequest); ok {
		prepare.PipelineOptions.Fields["beam:option:environment_cache_millis:v1"] = structpb.NewNumberValue(float64(workerIdleTime.Milliseconds()))
	}
	err := invoke(ctx, method, request, reply, conn, opts...)
	if started, ok := reply.(*jobpb.RunJobResponse); ok {
		s.jobID = started.GetJobId()
	}
	return err
}

// cancel stops the job, if one was started. A job that it cannot stop fails by itself, once its work folder is gone.
func (s *jobServer) cancel() {
	if s.jobID == "" {
		return
	}
	ctx, stop := context.WithTimeout(context.Background(), cancelTimeout)
	defer stop()
	if conn, err := s.connect(); err == nil {
		defer conn.Close()
		_, _ = jobpb.NewJobServiceClient(conn).Cancel(ctx, &jobpb.CancelJobRequest{JobId: s.jobID})
	}
}
