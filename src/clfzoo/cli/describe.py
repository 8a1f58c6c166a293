import clfzoo
from clfzoo.cli import options
from clfzoo.cli.output import notify, show, show_sheet
from clfzoo.report.text import counted, harmless


def describe(
    data: options.Data,
    target: options.Target = None,
    positive: options.Positive = None,
    group: options.Group = None,
    drop: options.Drop = None,
    keep: options.Keep = None,
    nominal: options.Nominal = None,
    as_is: options.AsIs = False,
    format: options.Format = "table",
) -> None:
    """Show how each column is read, the class balance and the findings."""
    given = {name: value for name, value in locals().items() if name != "format"}
    from clfzoo.report.formats import Sheet, to_table
    from clfzoo.report.terminal import bullets

    description = clfzoo.describe(**given)
    findings = [finding.message for finding in description.findings]
    if description.refusal:
        findings.append(f"It cannot be compared as it is. {description.refusal}")
    if format == "table":
        show(harmless(f"{description.name}: {counted(description.n_rows, 'row')}"), "")
    show_sheet(Sheet.of(description.columns), format)
    if format == "table":
        show("", to_table(Sheet.of(description.classes)), *bullets("Findings", findings))
    else:
        notify(findings)
