import { quoteText } from '../../core/quoting.ts';

type Cell = string | number;

const TABLES = `
CREATE TABLE dbo.Greetings (
  UserName nvarchar(4000) NOT NULL, BatchSize int NOT NULL, RunDate datetime2(3) NOT NULL,
  SourceFolder nvarchar(4000) NOT NULL, ExecutionId bigint NOT NULL);

CREATE TABLE excel.[Employees$] (
  EmployeeId float NULL, Name nvarchar(255) NULL, Occupation nvarchar(max) NULL);
CREATE TABLE dbo.Employees (
  EmployeeId int NOT NULL, Name nvarchar(100) NOT NULL, Occupation nvarchar(255) NULL);
CREATE TABLE dbo.EmployeeErrors (
  EmployeeId float NULL, Name nvarchar(255) NULL, Occupation nvarchar(max) NULL,
  ErrorCode int NULL, ErrorColumn int NULL);

CREATE TABLE dbo.BankHolidays (BankHoliday date NOT NULL PRIMARY KEY, Active bit NOT NULL);
CREATE TABLE dbo.DailyClose (CloseDate date NOT NULL, Outcome nvarchar(20) NOT NULL);

CREATE TABLE src.Customer (
  CustomerId int NOT NULL PRIMARY KEY, Name nvarchar(100) NOT NULL, Region nvarchar(20) NOT NULL);
CREATE TABLE src.Product (
  ProductId int NOT NULL PRIMARY KEY, Name nvarchar(100) NOT NULL, Price decimal(9, 2) NOT NULL);
CREATE TABLE src.Sale (
  SaleId int NOT NULL PRIMARY KEY, SaleDate date NOT NULL, CustomerId int NOT NULL,
  ProductId int NOT NULL, Quantity int NOT NULL);
CREATE TABLE dw.DimCustomer (
  CustomerId int NOT NULL, Name nvarchar(100) NOT NULL, Region nvarchar(20) NOT NULL,
  SourceSystem nvarchar(50) NOT NULL);
CREATE TABLE dw.DimProduct (
  ProductId int NOT NULL, Name nvarchar(100) NOT NULL, Price decimal(9, 2) NOT NULL,
  SourceSystem nvarchar(50) NOT NULL);
CREATE TABLE dw.FactSales (
  SaleId int NOT NULL, SaleDate date NOT NULL, Region nvarchar(20) NOT NULL,
  Amount decimal(12, 2) NOT NULL, SourceSystem nvarchar(50) NOT NULL);
CREATE TABLE dw.Watermark (Process nvarchar(50) NOT NULL PRIMARY KEY, LoadedThrough date NOT NULL);
CREATE TABLE dw.LoadLog (
  ExecutionId bigint NOT NULL, Source nvarchar(255) NOT NULL, Message nvarchar(max) NOT NULL);`;

/** Numbers 2, 13 and 14 typed their whole job description into Occupation. */
const EMPLOYEES: Cell[][] = [
  [1, 'Employee 01', 'Accountant'],
  [
    2,
    'Employee 02',
    'Facilities coordinator for the three northern offices, responsible for leases, cleaning contracts, fire drills, desk moves, parking permits, visitor passes, the post room, the vending machines and, since the reorganisation in the spring, also for the company bicycles and their repair',
  ],
  [3, 'Employee 03', 'Warehouse supervisor'],
  [4, 'Employee 04', 'Payroll clerk'],
  [5, 'Employee 05', 'Database administrator'],
  [6, 'Employee 06', 'Buyer'],
  [7, 'Employee 07', 'Receptionist'],
  [8, 'Employee 08', 'Delivery driver'],
  [9, 'Employee 09', 'Sales manager'],
  [10, 'Employee 10', 'Electrician'],
  [11, 'Employee 11', 'Translator'],
  [12, 'Employee 12', 'Credit controller'],
  [
    13,
    'Employee 13',
    'Quality inspector on the day shift, who checks incoming parts against their drawings, keeps the calibration records of every gauge in the building, trains new inspectors, answers complaints from customers and stands in for the laboratory manager during holidays and audits',
  ],
  [
    14,
    'Employee 14',
    'Events organiser, in charge of the annual conference, the summer party, the trade fair stands in four countries, the monthly meeting of all staff, the long service awards, the charity run and any visit by the board, including travel, catering, seating plans and name badges',
  ],
];

/** England and Wales. */
const BANK_HOLIDAYS: Cell[][] = [
  '2009-12-25',
  '2009-12-28',
  '2010-01-01',
  '2010-04-02',
  '2010-04-05',
  '2010-05-03',
  '2010-05-31',
  '2010-08-30',
  '2010-12-27',
  '2010-12-28',
].map((day) => [day, 1]);

/**
 * A job fails in a year in which its calendar has no date, and these let one run on the sample.
 * They are ordinary days, since filling the calendar would leave a holiday switched off.
 */
function switchedOffDates(year: number): Cell[][] {
  return [year, year + 1].map((covered) => [`${covered}-06-30`, 0]);
}

const CUSTOMERS: Cell[][] = [
  [1, 'Harbour Cafe', 'North'],
  [2, 'Hilltop School', 'North'],
  [3, 'Corner Bakery', 'South'],
  [4, 'Riverside Hotel', 'South'],
  [5, 'Station Kiosk', 'North'],
];

const PRODUCTS: Cell[][] = [
  [1, 'Coffee beans, 1 kg', 18.5],
  [2, 'Loose tea, 500 g', 9.75],
  [3, 'Cocoa, 1 kg', 12],
  [4, 'Paper cups, 100', 4.2],
];

const SALES: Cell[][] = Array.from({ length: 20 }, (_, index) => [
  index + 1,
  `2024-03-0${1 + Math.floor(index / 4)}`,
  1 + (index % CUSTOMERS.length),
  1 + (index % PRODUCTS.length),
  1 + (index % 7),
]);

function insert(table: string, rows: Cell[][]): string {
  const literal = (cell: Cell): string => (typeof cell === 'string' ? quoteText(cell) : `${cell}`);
  const tuples = rows.map((row) => `(${row.map(literal).join(', ')})`);
  return `INSERT INTO ${table} VALUES ${tuples.join(', ')};`;
}

/** T-SQL batches that fill an empty database with what the sample packages read and write. */
export function sampleDatabaseScript(year: number): string[] {
  return [
    ...['excel', 'src', 'dw'].map((schema) => `CREATE SCHEMA ${schema}`),
    TABLES,
    insert('excel.[Employees$]', EMPLOYEES),
    insert('dbo.BankHolidays', [...BANK_HOLIDAYS, ...switchedOffDates(year)]),
    insert('src.Customer', CUSTOMERS),
    insert('src.Product', PRODUCTS),
    insert('src.Sale', SALES),
    insert('dw.Watermark', [['Backfill', '2024-03-01']]),
  ];
}
