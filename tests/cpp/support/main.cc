// SPDX-License-Identifier: GPL-3.0-or-later

// Runs every registered test, or those whose names contain one of the arguments.

#include "support/skip.h"

#include <cppunit/BriefTestProgressListener.h>
#include <cppunit/CompilerOutputter.h>
#include <cppunit/Test.h>
#include <cppunit/TestResult.h>
#include <cppunit/TestResultCollector.h>
#include <cppunit/extensions/TestFactoryRegistry.h>

#include <algorithm>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

namespace {

constexpr int all_skipped = 77; // CTest's SKIP_RETURN_CODE.

std::vector<CppUnit::Test*> leaves_of(CppUnit::Test& root)
{
    std::vector<CppUnit::Test*> leaves;
    std::vector<CppUnit::Test*> pending{ &root };
    while (!pending.empty()) {
        auto* test = pending.back();
        pending.pop_back();
        if (test != &root && test->getChildTestCount() == 0)
            leaves.push_back(test);
        for (int i = test->getChildTestCount(); i-- > 0;)
            pending.push_back(test->getChildTestAt(i));
    }
    return leaves;
}

bool is_wanted(const std::string& name, const std::vector<std::string>& patterns)
{
    return patterns.empty() ||
           std::any_of(patterns.begin(), patterns.end(), [&](const auto& pattern) {
               return name.find(pattern) != std::string::npos;
           });
}

} // namespace

int main(int argc, char** argv)
{
    const std::vector<std::string> patterns(argv + 1, argv + argc);
    const std::unique_ptr<CppUnit::Test> root(
        CppUnit::TestFactoryRegistry::getRegistry().makeTest());

    CppUnit::TestResult result;
    CppUnit::TestResultCollector collector;
    CppUnit::BriefTestProgressListener progress;
    result.addListener(&collector);
    result.addListener(&progress);
    for (auto* test : leaves_of(*root))
        if (is_wanted(test->getName(), patterns))
            test->run(&result);

    if (collector.runTests() == 0) {
        std::cerr << "No test matches\n";
        return 1;
    }
    CppUnit::CompilerOutputter(&collector, std::cout).write();
    if (!collector.wasSuccessful())
        return 1;
    return gr::gpufft::test::skipped_tests >= collector.runTests() ? all_skipped : 0;
}
