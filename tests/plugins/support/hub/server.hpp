// An HTTP server on a free port of the loopback interface, which answers one request at a time.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

struct Request {
    std::string method;
    std::string path;
    std::map<std::string, std::string> headers;
};

struct Response {
    int status = 200;
    std::string body = {};
    std::map<std::string, std::string> headers = {};
    std::size_t cut_at = std::string::npos; ///< the connection closes after this many bytes of the body
};

class Server {
public:
    explicit Server(std::function<Response(const Request&)> answer);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    ~Server();

    const std::string& url() const { return url_; }
    std::vector<Request> requests() const;

private:
    void serve(int connection);

    std::function<Response(const Request&)> answer_;
    int socket_;
    std::string url_;
    mutable std::mutex mutex_;
    std::vector<Request> requests_;
    std::thread thread_;
};
