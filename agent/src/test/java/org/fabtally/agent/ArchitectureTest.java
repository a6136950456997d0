package org.fabtally.agent;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.fabtally.model.Counter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("org.fabtally");

    @ParameterizedTest(name = "{0} may use {1}")
    @CsvSource({
        "model,         model",
        "transport,     model|transport",
        "storage,       model|storage",
        "analysis,      model|analysis",
        "emulator,      model|transport|emulator",
        "agent.collect, model|transport|analysis|agent.collect",
    })
    void eachPartUsesOnlyWhatLiesBelowIt(String part, String allowed) {
        noClasses()
                .that()
                .resideInAPackage("org.fabtally." + part + "..")
                .should()
                .dependOnClassesThat(describe(
                        "lie above it",
                        used -> used.getPackageName().matches("org\\.fabtally\\.(?!(" + allowed + ")\\b).*")))
                .check(PRODUCT);
    }

    @Test
    void theModelAndTheAnalysisNeedNoLibrary() {
        classes()
                .that()
                .resideInAnyPackage("org.fabtally.model..", "org.fabtally.analysis..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("org.fabtally..", "java..", "org.jspecify..")
                .check(PRODUCT);
    }

    @Test
    void theEmulatorSharesNoLayoutWithTheAgent() {
        noClasses()
                .that()
                .resideInAPackage("org.fabtally.emulator..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.fabtally.transport.mad..")
                .orShould()
                .callMethodWhere(describe(
                        "gives a counter's position",
                        call -> call.getTargetOwner().isEquivalentTo(Counter.class)
                                && call.getName().matches("(narrow|extended|capability|omniPath).*")))
                .check(PRODUCT);
    }

    @Test
    void theAgentsPackagesFormNoCycle() {
        slices().matching("org.fabtally.agent.(*)..").should().beFreeOfCycles().check(PRODUCT);
        slices().matching("org.fabtally.agent.collect.(*)..")
                .should()
                .beFreeOfCycles()
                .check(PRODUCT);
    }

    @Test
    void whatRunsOnTheLoopAndTheTallyNeverWaitsOrLogs() {
        noClasses()
                .that()
                .resideInAnyPackage("..collect.(request|discovery|plan|sweep|read|dialect|detail|clear|tally)..")
                .and()
                .doNotHaveSimpleName("DetailDesk")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.slf4j..", "java.nio.file..", "java.util.concurrent.locks..")
                .check(PRODUCT);
    }
}
