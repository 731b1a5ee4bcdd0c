package main

import (
	"context"
	"net"
	"testing"

	jobpb "github.com/apache/beam/sdks/v2/go/pkg/beam/model/jobmanagement_v1"
	pipepb "github.com/apache/beam/sdks/v2/go/pkg/beam/model/pipeline_v1"
	"google.golang.org/grpc"
)

// stalledServer is a job server that accepts a job, and never runs it.
type stalledServer struct {
	jobpb.UnimplementedJobServiceServer
	jobpb.UnimplementedArtifactStagingServiceServer
	address string
	started func()
	// idleMillis and cancelled take what the launcher sent.
	idleMillis chan float64
	cancelled  chan string
}

func (s *stalledServer) Prepare(_ context.Context, r *jobpb.PrepareJobRequest) (*jobpb.PrepareJobResponse, error) {
	s.idleMillis <- r.GetPipelineOptions().GetFields()["beam:option:environment_cache_millis:v1"].GetNumberValue()
	return &jobpb.PrepareJobResponse{ArtifactStagingEndpoint: &pipepb.ApiServiceDescriptor{Url: s.address}}, nil
}

func (s *stalledServer) ReverseArtifactRetrievalService(stream jobpb.ArtifactStagingService_ReverseArtifactRetrievalServiceServer) error {
	_, err := stream.Recv()
	return err
}

func (s *stalledServer) Run(context.Context, *jobpb.RunJobRequest) (*jobpb.RunJobResponse, error) {
	return &jobpb.RunJobResponse{JobId: "job-7"}, nil
}

func (s *stalledServer) GetMessageStream(_ *jobpb.JobMessagesRequest, stream jobpb.JobService_GetMessageStreamServer) error {
	s.started()
	<-stream.Context().Done()
	return nil
}

func (s *stalledServer) Cancel(_ context.Context, r *jobpb.CancelJobRequest) (*jobpb.CancelJobResponse, error) {
	s.cancelled <- r.GetJobId()
	return new(jobpb.CancelJobResponse), nil
}

func TestAJobOnAServerKeepsItsWorkersAndIsCancelled(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	listener, server := must(net.Listen("tcp", "localhost:0")), grpc.NewServer()
	jobs := &stalledServer{address: listener.Addr().String(), started: interrupt, idleMillis: make(chan float64, 1), cancelled: make(chan string, 1)}
	jobpb.RegisterJobServiceServer(server, jobs)
	jobpb.RegisterArtifactStagingServiceServer(server, jobs)
	go server.Serve(listener) //nolint:errcheck // Stop ends it
	dir := t.TempDir()
	command := append([]string{"extract", fileWith(t, "reviews.jsonl", sampleText()), "--out", dir + "/out", "--runner", "spark", "--endpoint", jobs.address}, inWorkerProcess()...)
	got := execute(ctx, command...)
	if server.Stop(); got.status != 1 || len(jobs.cancelled) == 0 || <-jobs.cancelled != "job-7" || <-jobs.idleMillis == 0 {
		t.Errorf("got %+v", got)
	}
	refuse(t, 1, "connection refused", command...)
	wantFiles(t, dir)
}
