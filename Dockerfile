# CI does not build this image. It holds no databases, so it needs DATABASE_URL; compose.yaml sets that up.
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /oncecart .

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /oncecart /oncecart
ENV ONCECART_ADDR=0.0.0.0:8080
EXPOSE 8080
ENTRYPOINT ["/oncecart"]
CMD ["serve"]
