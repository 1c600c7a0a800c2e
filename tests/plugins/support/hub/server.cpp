#include "server.hpp"

#include <netinet/in.h>
#include <sstream>
#include <unistd.h>

namespace {

Request read_request(int connection) {
    std::string text;
    for (char byte = 0; !text.ends_with("\r\n\r\n") && ::read(connection, &byte, 1) == 1;) text += byte;
    std::erase(text, '\r');
    std::istringstream lines(text);
    Request request;
    lines >> request.method >> request.path;
    for (std::string line; std::getline(lines, line);)
        if (const std::size_t colon = line.find(": "); colon != std::string::npos)
            request.headers[line.substr(0, colon)] = line.substr(colon + 2);
    return request;
}

} // namespace

Server::Server(std::function<Response(const Request&)> answer)
    : answer_(std::move(answer)), socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    if (::bind(socket_, generic, size) != 0 || ::listen(socket_, 8) != 0 || ::getsockname(socket_, generic, &size) != 0)
        throw std::runtime_error("cannot listen on the loopback interface");
    url_ = "http://127.0.0.1:" + std::to_string(ntohs(address.sin_port));
    thread_ = std::thread([this] {
        for (int connection = 0; (connection = ::accept(socket_, nullptr, nullptr)) >= 0; ::close(connection))
            serve(connection);
    });
}

Server::~Server() {
    ::shutdown(socket_, SHUT_RDWR);
    thread_.join();
    ::close(socket_);
}

std::vector<Request> Server::requests() const {
    const std::scoped_lock lock(mutex_);
    return requests_;
}

void Server::serve(int connection) {
    const std::scoped_lock lock(mutex_);
    const Request& request = requests_.emplace_back(read_request(connection));
    const Response response = answer_(request);
    std::ostringstream out;
    out << "HTTP/1.1 " << response.status << " \r\nConnection: close\r\nContent-Length: " << response.body.size()
        << "\r\n";
    for (const auto& [name, value] : response.headers) out << name << ": " << value << "\r\n";
    out << "\r\n" << (request.method == "HEAD" ? "" : response.body.substr(0, response.cut_at));
    ::send(connection, out.view().data(), out.view().size(), MSG_NOSIGNAL);
}
