// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "stream/frame_operation.h"

#include <gnuradio/sptr_magic.h>

#include <memory>
#include <string>

namespace gr::gpufft {

/// Implements a block whose setters edit its request.
template <class Interface, class Request>
class frame_block : public Interface
{
public:
    frame_block(const std::string& name,
                const std::shared_ptr<stream::frame_operation>& work)
        : Interface(name, work), d_work(work)
    {}

protected:
    template <class Edit>
    void revise(const Edit& edit)
    {
        d_work->revise<Request>(edit);
    }

private:
    std::shared_ptr<stream::frame_operation> d_work;
};

} // namespace gr::gpufft
